"""What a person asks of a warehouse, as data and as text. The library and the command line share these."""
