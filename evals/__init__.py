"""Quality, measured with real models through the product's own code."""
