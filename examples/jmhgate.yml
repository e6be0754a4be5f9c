# The Java project lies below the root of this repository.
build:
  dir: examples
