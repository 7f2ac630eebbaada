# From the repository's root: docker build -f deploy/Dockerfile -t kohinga:0.1.0 .
# The launcher and the workers must be the same build, so one image serves as both.
FROM python:3.11-slim-bookworm AS base
# Debian keeps only the newest build of a package, so a pinned one would soon be gone.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-eng tesseract-ocr-mri \
    && rm -rf /var/lib/apt/lists/*
ENV NUMBA_CACHE_DIR=/tmp/numba OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
COPY . /src

FROM apache/beam_python3.11_sdk:2.79.0 AS beam
# Google asks for its newest launcher.
# hadolint ignore=DL3007
FROM gcr.io/dataflow-templates-base/python311-template-launcher-base:latest AS launcher

FROM base AS dataflow
RUN pip install --no-cache-dir "/src[gcp]"
COPY --from=beam /opt/apache/beam /opt/apache/beam
COPY --from=launcher /opt/google/dataflow/python_template_launcher /opt/google/dataflow/python_template_launcher
# The name of a secret, never its value.
ARG MONGO_URI_RESOURCE=""
ENV KOHINGA_MONGO_URI_RESOURCE=$MONGO_URI_RESOURCE \
    FLEX_TEMPLATE_PYTHON_PY_FILE=/src/deploy/dataflow/main.py \
    RUN_PYTHON_SDK_IN_DEFAULT_ENVIRONMENT=1
ENTRYPOINT ["python", "/src/deploy/dataflow/boot.py"]

FROM base AS worker
ARG EXTRAS=aws
RUN pip install --no-cache-dir "/src[$EXTRAS]" && useradd --uid 1000 kohinga
ENV HOME=/tmp USER=kohinga
USER 1000
WORKDIR /tmp
CMD ["python", "-P", "-m", "beam_jobs.worker_pool"]
