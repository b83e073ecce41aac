services:
  rollcall:
    build: .
    environment:
      ROLLCALL_REDIS: redis://redis:6379
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      redis:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 30s

  # It has no password, so it publishes no port.
  redis:
    image: redis:8
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 2m
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  redis:
