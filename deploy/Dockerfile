# From the repository's root: docker build -f deploy/Dockerfile -t nearfield-proxy .
# With --target world, the image also has the maps and the built page, and runs a server.
FROM node:24-slim AS source
WORKDIR /opt/nearfield
COPY package.json package-lock.json .npmrc ./
COPY apps apps
COPY libs libs

FROM source AS world
COPY tsconfig.base.json ./
COPY maps maps
COPY scenarios scenarios
RUN npm ci --ignore-scripts && npm run build -w apps/web && npm prune --omit=dev --ignore-scripts \
  && npm cache clean --force && install -d -o node -m 700 /state
USER node
ENV NEARFIELD_STATE=/state
EXPOSE 2567/tcp
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:9567/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["node", "apps/cli/src/main.ts"]
CMD ["server", "--host", "0.0.0.0"]

FROM source AS proxy
# The one install script that the project needs fetches Node 24, which this image has.
RUN npm ci --omit=dev --ignore-scripts && npm cache clean --force
USER node
EXPOSE 2570/tcp 2570/udp
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:9570/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["node", "apps/cli/src/main.ts"]
CMD ["proxy"]
