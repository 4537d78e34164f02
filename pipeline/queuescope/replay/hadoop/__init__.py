"""Places the containers of a Hadoop trace on a cluster."""
