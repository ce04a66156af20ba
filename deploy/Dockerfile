# From the repository's root: docker build -f deploy/Dockerfile -t nearfield-proxy .
FROM node:24-slim
WORKDIR /opt/nearfield
COPY package.json package-lock.json .npmrc ./
COPY apps apps
COPY libs libs
# The one install script that the project needs fetches Node 24, which this image has.
RUN npm ci --omit=dev --ignore-scripts && npm cache clean --force
USER node
EXPOSE 2570/tcp 2570/udp
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:9570/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["node", "apps/cli/src/main.ts"]
CMD ["proxy"]
