# What every language shares: git, compilers for native packages, and the sandbox's folders.
ARG DEBIAN_IMAGE=debian:trixie-slim
FROM ${DEBIAN_IMAGE}
LABEL trust.managed=true
ARG DEBIAN_MIRROR
COPY build /opt/build
RUN sh /opt/build/debian-install ca-certificates curl g++ git make procps python3-minimal libpython3-stdlib \
 && sh /opt/build/sandbox-folders \
 && mkdir /opt/tools \
 && rm -r /opt/build
ENV LANG=C.UTF-8
