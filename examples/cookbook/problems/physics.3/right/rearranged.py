gas_law = "P V = n R T"
