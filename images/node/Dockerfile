# Node and npm in /opt/toolchain. /opt/tools holds what trust also copies into a user's own image.
ARG BASE_IMAGE
ARG MICROMAMBA_IMAGE=mambaorg/micromamba:2
FROM ${MICROMAMBA_IMAGE} AS micromamba

FROM ${BASE_IMAGE} AS downloads
ARG CONDA_MIRROR
ARG VERSION=24
COPY --from=micromamba /bin/micromamba /usr/local/bin/
COPY build /opt/build
RUN sh /opt/build/conda-install /opt/toolchain "nodejs=${VERSION}" \
 && sh /opt/build/conda-install /opt/conda 'biome>=2.4,<3' \
 && install -D -t /opt/tools/bin /opt/conda/bin/biome

FROM ${BASE_IMAGE}
COPY --from=downloads /opt/tools /opt/tools
COPY --from=downloads /opt/toolchain /opt/toolchain
ENV PATH=/opt/toolchain/bin:$PATH:/opt/tools/bin
