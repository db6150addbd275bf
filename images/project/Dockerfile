# A project's own image (sandbox.image) and system packages (sandbox.packages), made fit for a sandbox.
ARG PROJECT_IMAGE
ARG LANGUAGE_IMAGE
FROM ${LANGUAGE_IMAGE} AS language

FROM ${PROJECT_IMAGE}
USER root
ARG DEBIAN_MIRROR
ARG PACKAGES
COPY --from=language /opt/tools /opt/tools
COPY build /opt/build
RUN sh /opt/build/sandbox-folders \
 && { [ -z "${PACKAGES}" ] || sh /opt/build/debian-install ${PACKAGES}; } \
 && rm -r /opt/build
ENV PATH=$PATH:/opt/tools/bin
