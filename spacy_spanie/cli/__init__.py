"""The `spanie` command. Commands import their work lazily, so `--help` is quick."""
