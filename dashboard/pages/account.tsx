import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api.ts";
import { SignOutButton } from "../parts/account-forms.tsx";
import { Card, Facts, Pending } from "../parts/card.tsx";
import { Field, type Fields, Form, NewPassword } from "../parts/form.tsx";
import { Notice } from "../parts/notice.tsx";
import { useSession } from "../session.tsx";
import { formatTime } from "../time.ts";
import { useLoad } from "../use-load.ts";

export function Account(): VNode {
  const { issuer } = useSession();
  const account = useLoad(() => Promise.all([api("GET /v1/me", {}), api("GET /v1/me/devices", {})]));
  if (!account.value) return <Pending {...account} />;
  const [me, devices] = account.value;
  const revoke = (device_id: string) =>
    api("DELETE /v1/me/devices/{device_id}", { params: { device_id } }).then(account.reload);

  return (
    <Card title="Your account">
      <Facts
        of={{ Email: me.email, Tenant: me.tenant_name, Role: me.is_owner ? "admin and owner" : me.role }}
      />
      <section class="stack tight">
        <h2>Terminals</h2>
        <p class="soft small">To install and steer agents, sign a terminal in:</p>
        <pre>zombiectl login --api {location.origin}</pre>
      </section>
      {devices.total > 0 && (
        <ul class="rows">
          {devices.items.map(({ id, name, created_at, last_used_at }) => (
            <li key={id}>
              <div>
                <strong>{name}</strong>
                <p class="soft small">Last used {formatTime(last_used_at ?? created_at)}</p>
              </div>
              <Form action="Revoke" quiet onSubmit={() => revoke(id)} />
            </li>
          ))}
        </ul>
      )}
      {!issuer && <ChangePassword onChanged={account.reload} />}
      <SignOutButton />
    </Card>
  );
}

function ChangePassword({ onChanged }: { onChanged(): Promise<void> }): VNode {
  const [isChanged, setIsChanged] = useState(false);
  async function change(field: Fields): Promise<void> {
    await api("PUT /v1/me/password", {
      body: { current_password: field("current"), new_password: field("password") },
    });
    await onChanged();
    setIsChanged(true);
  }
  if (isChanged)
    return <Notice tone="good">Password changed. Your other browsers and terminals are signed out.</Notice>;
  return (
    <details>
      <summary>Change password</summary>
      <Form action="Save password" onSubmit={change}>
        <Field label="Current password" name="current" type="password" autocomplete="current-password" />
        <NewPassword label="New password" />
      </Form>
    </details>
  );
}
