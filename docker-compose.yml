services:
  doorkeep:
    build: .
    init: true
    # This outlasts a reboot. The image's entry point spaces out the starts that fail.
    restart: unless-stopped
    env_file: config/.env
    volumes:
      - ./config/doorkeep.toml:/app/config/doorkeep.toml:ro
      - ./persona:/app/persona:ro
      - ./skills:/app/skills:ro
      - data:/app/config/data
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    healthcheck:
      # Needs [console] listen = "127.0.0.1:8787" in the config.
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8787/healthz"]
      interval: 30s
      timeout: 5s

  # With `--profile model`. Put a model at models/model.gguf, and set url = "http://model:8080/v1".
  model:
    profiles: [model]
    image: ghcr.io/ggml-org/llama.cpp:server
    command: [-m, /models/model.gguf, --host, 0.0.0.0, --port, "8080", -c, "32768", --jinja]
    restart: unless-stopped
    volumes:
      - ./models:/models:ro

volumes:
  data:
