replcas = 3
team    = "storage"
