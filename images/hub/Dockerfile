# The hub, and the runtime (Node, git, an init and the runner) that it hands to every sandbox.
ARG BASE_IMAGE
ARG MICROMAMBA_IMAGE=mambaorg/micromamba:2
FROM ${MICROMAMBA_IMAGE} AS micromamba

# conda-forge builds against an old glibc, so these programs also run in a user's own image.
FROM ${BASE_IMAGE} AS runtime
ARG CONDA_MIRROR
COPY --from=micromamba /bin/micromamba /usr/local/bin/
COPY build /opt/build
RUN sh /opt/build/conda-install /opt/conda nodejs=24 git \
 && mkdir -p /opt/trust/bin /opt/trust/lib \
 && cp /opt/conda/bin/node /opt/conda/bin/git /opt/trust/bin/ \
 && ldd /opt/conda/bin/node /opt/conda/bin/git | awk '$3 ~ "^/opt/conda/" { print $3 }' \
    | xargs -I LIBRARY cp LIBRARY /opt/trust/lib/

FROM ${BASE_IMAGE}
ARG DEBIAN_MIRROR
COPY build /opt/build
COPY --from=runtime /opt/trust /opt/trust
RUN sh /opt/build/debian-install nats-server tini \
 && cp /usr/bin/tini-static /opt/trust/bin/init \
 && install -d -o 10001 -g 10001 /opt/trust/sockets \
 && rm -r /opt/build
COPY boot.cjs /opt/boot.cjs
RUN /opt/trust/bin/node --max-semi-space-size=2 --snapshot-blob /opt/trust/runner.blob --build-snapshot /opt/boot.cjs
COPY hub.cjs /opt/hub.cjs
COPY runner.cjs /opt/trust/runner.cjs
USER 10001:10001
ENTRYPOINT ["/opt/trust/bin/init", "--", "/opt/trust/bin/node", "/opt/hub.cjs"]
