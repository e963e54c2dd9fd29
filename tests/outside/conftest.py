"""Other people's programs, which Maven fetches. These tests need `mvn` and a JDK, and are not part of CI."""

import pytest

from tests.support.crawls import write
from tests.support.processes import call


@pytest.fixture
def class_path(tmp_path):
    def of(*packages):
        tags = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
        wanted = "".join(tags.format(*package.split(":")) for package in packages)
        about = "<modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>x</artifactId><version>1</version>"
        pom = write(tmp_path / "maven/pom.xml", f"<project>{about}<dependencies>{wanted}</dependencies></project>")
        call("mvn", "--quiet", "dependency:copy-dependencies", "-DoutputDirectory=jars", cwd=pom.parent)
        return f"{pom.parent}/jars/*"

    return of
