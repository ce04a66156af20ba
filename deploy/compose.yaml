# With the token in deploy/token, readable by user 1000:
#   WORLD=https://world.example PUBLIC_ADDRESS=203.0.113.7 docker compose -f deploy/compose.yaml up -d
services:
  proxy:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      NEARFIELD_PROXY_WORLD: ${WORLD:?the URL of the world}
      NEARFIELD_PROXY_PUBLIC_ADDRESS: ${PUBLIC_ADDRESS:?the IP address at which players reach this machine}
      NEARFIELD_PROXY_TOKEN_FILE: /run/secrets/token
      # Within the container. It is published on the host's loopback only.
      NEARFIELD_PROXY_ADMIN_HOST: 0.0.0.0
    secrets: [token]
    ports:
      - "2570:2570/udp"
      - "127.0.0.1:9570:9570"
      # With NEARFIELD_PROXY_PUBLIC_URL, publish "2570:2570/tcp" too.
    restart: unless-stopped
    stop_grace_period: 30s
    cpus: 1
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

secrets:
  token:
    file: ./token
