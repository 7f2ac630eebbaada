# Flink, Beam's job server, Kohinga's workers and MongoDB on one machine. See docs/cluster.md.
name: kohinga

x-flink: &flink
  image: flink:1.20-java17
  environment:
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      taskmanager.numberOfTaskSlots: 2
      taskmanager.memory.process.size: 2g
      web.submit.enable: false

x-kohinga: &kohinga
  image: kohinga:0.1.0
  pull_policy: never
  user: ${KOHINGA_USER:?set it to $$(id -u):$$(id -g), so that the corpus is yours}
  init: true
  environment:
    KOHINGA_MONGO_URI: mongodb://kohinga:${MONGO_PASSWORD:?set it to letters and digits}@mongo/kohinga?authSource=admin
  volumes:
    - type: bind
      source: ${KOHINGA_DATA:?set it to the folder that holds the input}
      target: /data
      bind: {create_host_path: false}

services:
  jobmanager:
    <<: *flink
    command: jobmanager
    ports: ["127.0.0.1:8081:8081"]
    healthcheck:
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/8081"]
      interval: 5s
      start_period: 60s

  taskmanager:
    <<: *flink
    command: taskmanager
    depends_on: [jobmanager]

  # Flink and its workers talk over localhost.
  workers:
    <<: *kohinga
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: worker}
    network_mode: service:taskmanager

  job-server:
    image: apache/beam_flink1.20_job_server:2.79.0
    command: [--flink-master=jobmanager:8081, --job-host=job-server]
    depends_on:
      jobmanager: {condition: service_healthy}

  mongo:
    image: mongo:8.0
    environment:
      MONGO_INITDB_ROOT_USERNAME: kohinga
      MONGO_INITDB_ROOT_PASSWORD: ${MONGO_PASSWORD:?set it to letters and digits}
    ports: ["127.0.0.1:27017:27017"]
    volumes: [mongo:/data/db]
    healthcheck:
      test: [CMD, bash, -c, "</dev/tcp/mongo/27017"]
      interval: 5s
      start_period: 60s

  # docker compose run --rm kohinga build /data/sources --out /data/corpus
  kohinga:
    <<: *kohinga
    profiles: [launcher]
    working_dir: /data
    entrypoint:
      - sh
      - -c
      - >-
        exec kohinga "$$@" -- --runner=FlinkRunner --job_endpoint=job-server:8099
        --parallelism=2 --sdk_worker_parallelism=2
      - kohinga
    depends_on:
      job-server: {condition: service_started}
      workers: {condition: service_started}
      mongo: {condition: service_healthy}

volumes:
  mongo:
