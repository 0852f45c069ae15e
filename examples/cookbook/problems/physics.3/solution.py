gas_law = "P = n*R*T/V"
