# Two servers and their Redis on one machine, each behind your reverse proxy (docs/cluster.md). With deploy/.env giving
# REDIS_PASSWORD, URL_A=https://a.play.example.org (for 127.0.0.1:2567) and URL_B (for 127.0.0.1:2568):
#   docker compose -f deploy/cluster.yaml up -d
#   docker compose -f deploy/cluster.yaml run --rm a token issue Home
# It needs a Compose that takes a config's `content` inline, which docker-compose 1.x does not.
name: nearfield-world

x-server: &server
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    target: world
  # The reverse proxy calls from the host's side of Docker's private network. It must set X-Forwarded-For itself.
  command: [server, --host, 0.0.0.0, --trust-proxy, uniquelocal, --map, highlands, --bots, "12"]
  volumes: ["state:/state"]
  depends_on: [redis]
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  a:
    <<: *server
    environment:
      NEARFIELD_REDIS: &redis redis://:${REDIS_PASSWORD:?letters and digits}@redis
      NEARFIELD_PUBLIC_URL: ${URL_A:?where proxies and the other server reach server a}
    ports: ["127.0.0.1:2567:2567"]
  b:
    <<: *server
    environment:
      NEARFIELD_REDIS: *redis
      NEARFIELD_PUBLIC_URL: ${URL_B:?where proxies and the other server reach server b}
    ports: ["127.0.0.1:2568:2567"]
  redis:
    image: redis:7
    command: [redis-server, /etc/redis.conf]
    configs: [{ source: redis, target: /etc/redis.conf }]
    volumes: ["redis:/data"]
    restart: unless-stopped

configs:
  redis:
    content: |
      requirepass ${REDIS_PASSWORD}
      appendonly yes
      appendfsync always

volumes:
  state:
  redis:
