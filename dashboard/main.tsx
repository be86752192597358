import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/parts.css";
import { render } from "preact";
import { Account } from "./pages/account.tsx";
import { CliAuth } from "./pages/cli-auth.tsx";
import { Invitation } from "./pages/invitation.tsx";
import { BackFromIssuer, MembersOnly } from "./pages/sign-in.tsx";
import { Card } from "./parts/card.tsx";
import { Link, type Page, Router } from "./router.tsx";
import { SessionProvider } from "./session.tsx";

const PAGES: Page[] = [
  [
    /^\/$/,
    () => (
      <MembersOnly>
        <Account />
      </MembersOnly>
    ),
  ],
  [
    /^\/cli-auth\/([^/]+)$/,
    (id) => (
      <MembersOnly reason="A terminal is waiting for your approval.">
        <CliAuth key={id} sessionId={id} />
      </MembersOnly>
    ),
  ],
  [/^\/invite$/, () => <Invitation key={location.hash} token={location.hash.slice(1)} />],
  [/^\/sso$/, () => <BackFromIssuer />],
];

const notFound = (
  <Card title="No such page" lead="Check that the link was copied whole.">
    <Link href="/">Go to your account</Link>
  </Card>
);

render(
  <div class="frame">
    <header class="stack">
      <Link href="/" class="brand">
        <img src="/icon.svg" alt="" width={28} height={28} />
        zombie-edge
      </Link>
    </header>
    <SessionProvider>
      <Router pages={PAGES} fallback={notFound} />
    </SessionProvider>
  </div>,
  document.body,
);
