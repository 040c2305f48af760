FROM python:3.12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends git openssh-client \
    && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml README.md /src/
COPY beadgrep_pg /src/beadgrep_pg
COPY migrations /src/migrations
COPY skills /src/skills
COPY scripts /src/scripts
RUN pip install --no-cache-dir /src && rm -rf /src
RUN useradd --create-home --uid 1000 beadgrep && install -d -o beadgrep /data /vaults
USER beadgrep
ENV BEAD_GREP_HOME=/data
EXPOSE 8750
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8750/healthz')"]
CMD ["bead-vault", "serve", "--host", "0.0.0.0", "--workers", "2"]
