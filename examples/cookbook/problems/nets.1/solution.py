def softmax(logits):
    return logits.exp() / logits.exp().sum(dim=1, keepdim=True)
