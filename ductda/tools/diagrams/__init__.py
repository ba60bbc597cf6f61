"""What is made of finished barcodes: features for learning, and distances between them."""
