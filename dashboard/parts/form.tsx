import type { ComponentChildren, InputHTMLAttributes, VNode } from "preact";
import { useId, useState } from "preact/hooks";
import { Failure } from "./notice.tsx";

/** Reads a field by name; one that is absent reads as empty. */
export type Fields = (name: string) => string;

interface FormProps {
  /** The button's label. */
  action: string;
  /** For an action that is not the page's main one. */
  quiet?: boolean;
  /** For an action that cannot be undone. */
  danger?: boolean;
  onSubmit(field: Fields): Promise<unknown>;
  children?: ComponentChildren;
}

/** By the second click of a double click, the next approval may have moved under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.preventDefault();
}

/** Every action is a form: it runs once at a time, and shows its own failure without losing what was typed. */
export function Form({ action, quiet, danger, onSubmit, children }: FormProps): VNode {
  const [{ busy, error }, setState] = useState<{ busy?: true; error?: Error }>({});

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (busy) return;
    const data = new FormData(event.currentTarget as HTMLFormElement);
    setState({ busy: true });
    try {
      await onSubmit((name) => String(data.get(name) ?? ""));
      setState({});
    } catch (failure) {
      setState({ error: failure as Error });
    }
  }

  return (
    <form class="stack" onSubmit={submit}>
      {children}
      {error && <Failure error={error} />}
      {/* Not `disabled`, which would drop the keyboard's focus. */}
      <button
        type="submit"
        class={danger ? "danger" : quiet ? undefined : "primary"}
        aria-disabled={busy}
        onClick={ignoreSecondClick}
      >
        {action}
      </button>
    </form>
  );
}

export function Field({
  label,
  help,
  ...input
}: { label: string; help?: ComponentChildren } & InputHTMLAttributes): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input id={id} required aria-describedby={help ? `${id}-help` : undefined} {...input} />
      {help && (
        <p id={`${id}-help`} class="soft small">
          {help}
        </p>
      )}
    </div>
  );
}

interface ChoiceProps {
  label: string;
  name: string;
  options: readonly string[];
  initial?: string;
}

export function Choice({ label, name, options, initial }: ChoiceProps): VNode {
  const id = useId();
  const [value, setValue] = useState(initial ?? options[0]);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        name={name}
        required
        value={value}
        onChange={(event) => setValue(event.currentTarget.value)}
      >
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </div>
  );
}

export function NewPassword({ label }: { label: string }): VNode {
  return (
    <Field
      label={label}
      name="password"
      type="password"
      autocomplete="new-password"
      minLength={10}
      help="At least 10 characters."
    />
  );
}
