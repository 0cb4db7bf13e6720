format: 1
published: 2027-01-02T10:13:58+00:00
files:
  flows/load.yaml: 9c66ffd481b8b910bb928ec5325d4fbc32c437d2276433f8702f7b3993e87d53
