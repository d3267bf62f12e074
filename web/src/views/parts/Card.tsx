import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { useDrop } from "./useDrop";

interface Props {
  title: string;
  name: string;
  step: number;
  aside?: ComponentChildren;
  onFiles?: (files: File[]) => void;
  children: ComponentChildren;
}

export function Card({ title, name, step, aside, onFiles, children }: Props) {
  const id = useId();
  const drop = useDrop(onFiles);
  return (
    <section class={`card ${name}-card`} aria-labelledby={id} {...drop}>
      <div class="card-head">
        <span class="step" aria-hidden="true">
          {step}
        </span>
        <h2 id={id}>{title}</h2>
        <div class="card-aside">{aside}</div>
      </div>
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}
