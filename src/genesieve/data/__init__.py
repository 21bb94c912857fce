"""Getting data: downloads, readers, preprocessing and gene annotation."""
