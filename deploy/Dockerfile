# Build it from the root of a checkout: docker build -f deploy/Dockerfile -t reelrank .
FROM python:3.13-slim AS build
# For the small CPU build of torch, give the index that PyTorch's installation page names.
ARG TORCH_INDEX
COPY . /source
RUN python -m venv /opt/reelrank \
 && /opt/reelrank/bin/pip install --no-cache-dir -c /source/constraints.txt ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} torch \
 && /opt/reelrank/bin/pip install --no-cache-dir -c /source/constraints.txt /source

FROM python:3.13-slim
COPY --from=build /opt/reelrank /opt/reelrank
RUN useradd --uid 1000 --create-home reelrank && install -d -o reelrank -m 700 /data
USER reelrank
ENV PATH=/opt/reelrank/bin:$PATH REELRANK_DATA=/data REELRANK_HOST=0.0.0.0 PYTHONUNBUFFERED=1 \
    HF_HOME=/data/downloads NUMBA_CACHE_DIR=/data/compiled
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["reelrank"]
CMD ["serve"]
