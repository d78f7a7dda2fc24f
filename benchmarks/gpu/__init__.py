"""Speed and logit error on every device, with random weights, so that nothing has to be downloaded."""
