// node run.js CLIENT URL TOKEN QUERY VARIABLES: prints what the client yields, a JSON line each.

const [client, url, token, query, variables] = process.argv.slice(2);
const { run } = await import(`./${client}.js`);

const withFiles = (key, value) => (key === "file" ? new File([value.text], value.name) : value);
const operation = { query, variables: JSON.parse(variables, withFiles) };

try {
  for await (const answer of run(url, { Authorization: `Bearer ${token}` }, operation)) {
    console.log(JSON.stringify(answer));
  }
} catch (thrown) {
  const errors = Array.isArray(thrown) ? thrown : thrown.errors;
  console.log(JSON.stringify(errors ? { errors } : { failure: thrown.reason ?? thrown.message }));
}
