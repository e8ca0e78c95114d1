// An OpenID provider on loopback: node provider.mjs PORT REDIRECT_URI SECONDS.
// Its form takes any address with any password. The ID token of one that starts with "brief" lasts SECONDS.
import Provider from "oidc-provider";

const [port, redirect, seconds] = process.argv.slice(2);
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [
    {
      client_id: "planscope",
      client_secret: "only for this test",
      redirect_uris: [redirect],
      post_logout_redirect_uris: [redirect],
    },
  ],
  claims: { email: ["email", "email_verified"], profile: ["name"] },
  conformIdTokenClaims: false, // The address goes in the ID token, which is all that Streamlit reads.
  findAccount: (_, id) => ({
    accountId: id,
    claims: () => ({ sub: id, email: id, email_verified: !id.startsWith("unverified") }),
  }),
  ttl: { IdToken: (context) => (context.oidc.account.accountId.startsWith("brief") ? Number(seconds) : 3600) },
});
provider.use(async (context, next) => {
  await next();
  if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/g, ""); // A web font.
});
provider.listen(Number(port), "127.0.0.1", () => console.log("listening"));
