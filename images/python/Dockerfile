# Python in /opt/toolchain. /opt/tools holds what trust also copies into a user's own image.
ARG BASE_IMAGE
ARG MICROMAMBA_IMAGE=mambaorg/micromamba:2
FROM ${MICROMAMBA_IMAGE} AS micromamba

FROM ${BASE_IMAGE} AS downloads
ARG CONDA_MIRROR
ARG VERSION=3.13
COPY --from=micromamba /bin/micromamba /usr/local/bin/
COPY build /opt/build
RUN sh /opt/build/conda-install /opt/toolchain "python=${VERSION}" \
 && sh /opt/build/conda-install /opt/conda uv ruff \
 && install -D -t /opt/tools/bin /opt/conda/bin/uv /opt/conda/bin/ruff

FROM ${BASE_IMAGE}
COPY --from=downloads /opt/tools /opt/tools
COPY --from=downloads /opt/toolchain /opt/toolchain
ENV PATH=/opt/toolchain/bin:$PATH:/opt/tools/bin
