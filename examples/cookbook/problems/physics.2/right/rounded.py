photon = [3.73e-19, 5.64e14]
