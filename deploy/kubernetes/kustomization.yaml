resources: [flink.yaml, refresh.yaml]
images:
  # Where you pushed the image that deploy/Dockerfile builds.
  - {name: kohinga, newName: registry.example/kohinga, newTag: 0.1.0}
configMapGenerator:
  - {name: kohinga-recipe, files: [recipe.toml]}
