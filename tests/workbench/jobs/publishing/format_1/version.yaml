format: 1
published: 2027-01-02T09:56:05+00:00
files:
  pipelines/p.yaml: cb49ab94b8d3ab81a77ba77bbc90d6ddb4894f5e8051eb86ffe27284b92cc153
