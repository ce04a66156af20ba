import { mount } from "svelte";
import LabPage from "./LabPage.svelte";
import "../theme.css";

mount(LabPage, { target: document.body });
