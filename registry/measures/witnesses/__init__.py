"""What the dimensions share to read, convert and draw their witnesses."""
