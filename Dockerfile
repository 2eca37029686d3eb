FROM rust:1.95-alpine AS build
RUN apk add --no-cache build-base
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM alpine:3.22
RUN apk add --no-cache ca-certificates tzdata \
    && adduser -D -H -u 1000 doorkeep \
    && install -d -o doorkeep -m 700 /app/config/data
COPY --from=build /src/target/release/doorkeep /usr/local/bin/
COPY deploy/container-start /usr/local/bin/
USER doorkeep
WORKDIR /app
ENTRYPOINT ["container-start"]
CMD ["run"]
