def softmax(logits):
    raise NotImplementedError
