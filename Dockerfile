FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/tracemelon && /opt/tracemelon/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home tracemelon && install -d -o tracemelon -g tracemelon -m 700 /data
COPY --from=build /opt/tracemelon /opt/tracemelon
ENV PATH=/opt/tracemelon/bin:$PATH TRACEMELON_DB=/data/traces.duckdb
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 4318

# A large store can take minutes to open after an upgrade, when its spans are judged again.
HEALTHCHECK --start-period=5m \
    CMD no_proxy=127.0.0.1 python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:4318/healthz')"

# Beyond loopback the server needs a token. It prints one unless TRACEMELON_TOKEN is set.
ENTRYPOINT ["tracemelon"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
