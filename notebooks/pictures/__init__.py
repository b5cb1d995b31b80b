"""The pictures of nmfcore's course."""

# Each module draws for one or two notebooks. `nmfcore lab` knows this folder by the line above.
