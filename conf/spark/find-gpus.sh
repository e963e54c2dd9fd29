#!/bin/sh
# A discovery script: tells Spark the addresses of this machine's NVIDIA GPUs.
addresses=$(nvidia-smi --query-gpu=index --format=csv,noheader | sed 's/.*/"&"/' | paste -sd, -)
echo "{\"name\": \"gpu\", \"addresses\": [$addresses]}"
