-- Where a document lies, as one path, whether or not it is compressed or inside an archive.
create macro location_of(path, member) as regexp_replace(concat_ws('/', path, member), '\.(gz|zst|zstd|xz|bz2)$', '');
