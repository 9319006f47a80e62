"""Model folders, which run on ONNX Runtime. They hold no code and no pickle."""
