def round_through(x):
    return torch.round(x).detach() + x - x.detach()
