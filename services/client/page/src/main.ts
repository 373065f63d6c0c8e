fetch('v1/describe', {method: 'POST', headers: {'content-type': 'application/json'}, body: '{}'})
  .then((response) => response.json())
  .then(({world}) => document.querySelector('h1')?.append(world));
export {};
