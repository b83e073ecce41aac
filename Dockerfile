FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
# .git comes too, so that --version names the commit.
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /out/rollcall .

FROM debian:bookworm-slim
RUN apt-get update \
	&& apt-get install -y --no-install-recommends redis-server ca-certificates curl \
	&& rm -rf /var/lib/apt/lists/* \
	&& useradd --uid 10001 --user-group --no-create-home --home-dir /data --shell /usr/sbin/nologin rollcall \
	&& install -d -m 700 -o rollcall -g rollcall /data
COPY --from=build /out/rollcall /usr/local/bin/rollcall
COPY LICENSE /usr/share/doc/rollcall/copyright

USER 10001:10001
ENV ROLLCALL_DATA_DIR=/data ROLLCALL_LISTEN=0.0.0.0:8080
WORKDIR /data
VOLUME /data
EXPOSE 8080
# The start period leaves Redis time to load its data. With --tls-cert the first request fails, and the certificate is not for 127.0.0.1.
HEALTHCHECK --interval=15s --timeout=5s --start-period=2m \
	CMD ready="127.0.0.1:${ROLLCALL_LISTEN##*:}/readyz"; \
	curl -fsS --noproxy '*' "http://$ready" || curl -fsSk --noproxy '*' "https://$ready" || exit 1
ENTRYPOINT ["rollcall"]
CMD ["serve"]
