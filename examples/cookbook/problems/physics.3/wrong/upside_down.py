"""The same gas in a larger volume has a lower pressure."""

gas_law = "P = n*R*T*V"
