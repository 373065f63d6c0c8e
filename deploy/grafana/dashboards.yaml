apiVersion: 1
providers:
  - name: Umwelt
    type: file
    options: {path: /etc/umwelt}
