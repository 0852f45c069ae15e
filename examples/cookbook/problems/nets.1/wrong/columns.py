"""This makes each column sum to 1. Sum along `dim=1`."""


def softmax(logits):
    return logits.exp() / logits.exp().sum(dim=0, keepdim=True)
