# For Spark on Kubernetes: docker build --tag IMAGE .
# The weights are in the package. For GPUs, add --build-arg TORCH=cu128, or the build that suits the nodes' driver.
ARG SPARK=4.2.0
FROM spark:${SPARK}
ARG SPARK
ARG TORCH=cpu
USER root

# The image's own Python is older than namerec needs.
ENV UV_PYTHON_INSTALL_DIR=/opt/python UV_NO_CACHE=1
COPY pyproject.toml README.md /opt/namerec/
COPY namerec_core /opt/namerec/namerec_core
COPY schemas /opt/namerec/schemas
COPY conf /opt/namerec/conf
COPY jobs /opt/namerec/jobs
RUN python3 -m pip install --no-cache-dir uv \
 && uv venv --python 3.11 /opt/env \
 && uv pip install --python /opt/env --compile-bytecode --torch-backend "${TORCH}" "pyspark==${SPARK}" /opt/namerec
ENV PYSPARK_PYTHON=/opt/env/bin/python

# The pods' user has no home folder to fetch the jars for S3 into.
RUN NAMEREC_JARS=/tmp/jars /opt/env/bin/python -m namerec_core.pipeline.jars \
 && mv /tmp/jars/*/*.jar "${SPARK_HOME}/jars/"

USER spark
